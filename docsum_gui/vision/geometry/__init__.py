"""A page becomes upright, straight leaves."""
