"""Sets pages in every writing system, and fits the networks that tell scripts and cut their lines into words."""
