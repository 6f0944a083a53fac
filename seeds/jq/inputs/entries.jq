with_entries(select(.value != null) | .key |= ascii_upcase) | keys, has("NAME"), (to_entries | from_entries | length)
