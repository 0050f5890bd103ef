"""One file for each framework and family of ops, named FRAMEWORK_FAMILY.py."""
