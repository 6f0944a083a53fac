public_headers = include_directories('include')
