.name, .items[0].tags[1], .list[-1], .["size"], .next.x?, (.items[] | .id)
