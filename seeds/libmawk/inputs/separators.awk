BEGIN { FS = "[:,]" }
{ print $2; FS = " " }
