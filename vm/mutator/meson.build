mutator_sources = files()
