"""A scan becomes ink on clean paper, sorted into text, pictures, rules and bars."""
