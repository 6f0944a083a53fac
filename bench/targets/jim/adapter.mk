DEBIAN := jimtcl
