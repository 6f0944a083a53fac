page_sources = files('html.c')
