"""Measures lpcfuzz beside other fuzzers, through their installed commands."""
