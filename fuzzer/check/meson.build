check_sources = files(
  'check.c',
  'diagnose.c',
  'host_functions.c',
  'observer.c',
  'print_json.c',
  'print_text.c',
  'short_campaign.c',
  'sites.c',
  'survey.c',
  'surveyor.c',
  'tally.c',
)
