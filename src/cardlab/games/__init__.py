"""The games that ship with cardlab, a subpackage each."""
