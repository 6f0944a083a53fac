style = configuration_data()
style.set_quoted('PAGE_STYLE', ' '.join(fs.read('style.css').split()))

page_sources = files(
  'charts.c',
  'empty.c',
  'excerpts.c',
  'findings.c',
  'frontier.c',
  'heat_map.c',
  'host.c',
  'host_source.c',
  'html.c',
  'lcov.c',
  'lines.c',
  'overview.c',
  'page.c',
) + configure_file(output: 'style.h', configuration: style)
