BEGIN { RS = "" }
{ print FNR, NF, FILENAME; RS = "\n+" }
