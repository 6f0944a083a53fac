# The names of our files in a target, so that the engine can tell the target's own from them.
engine_files = [fs.name(sandbox_filters.full_path())]
foreach source : (
  runtime_sources + engine_sources + help_source + target_side_sources + constructor_source
  + entry_point_sources + runtime_target_sources + counter_padding_source
)
  engine_files += fs.name(source)
endforeach
configure_file(
  output: 'engine_files.h',
  configuration: {'ENGINE_FILES': '"@0@"'.format('/'.join(engine_files))},
)
