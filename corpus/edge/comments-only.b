No commands at all

