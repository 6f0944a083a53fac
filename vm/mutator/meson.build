mutator_sources = files('mutator.c')
