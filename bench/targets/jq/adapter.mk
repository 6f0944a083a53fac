DEBIAN := jq
