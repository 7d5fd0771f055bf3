Copies input until a read stores zero
,[.,]
