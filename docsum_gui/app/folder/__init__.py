"""A folder of documents: its queue of analyses, its search, and its order of promise."""
