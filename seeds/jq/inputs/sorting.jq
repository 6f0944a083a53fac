(.list | sort, reverse, unique, min, max), (.items | sort_by(.id), group_by(.tags | length), max_by(.id))
