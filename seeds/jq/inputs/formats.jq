(.list | @csv, @tsv, @json, @sh), (.name | @html, @uri, (@base64 | @base64d)), @text "n=\(.size)"
