The byte 255 is not the end of input unless cells are bytes; minus one fills the whole cell
,+>+<[>.-]>[-.>]<<,+>+<[>.-]>[-.>]<<
