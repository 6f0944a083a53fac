mutator_sources = files(
  'dice.c',
  'draft.c',
  'edit.c',
  'flaw.c',
  'mutator.c',
  'snippet.c',
  'splice.c',
  'statement.c',
  'survey.c',
)
