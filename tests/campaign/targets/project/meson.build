project('tool', 'c', default_options: ['werror=true'])
executable('tool', 'tool.c', link_with: shared_library('parser', 'parser.c'))
