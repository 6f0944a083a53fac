"""Measures how failing inputs are grouped into findings, on bugs whose causes are known."""
