"""Generates conformance cases, with PyTorch as the oracle. ../README.md gives their format."""
