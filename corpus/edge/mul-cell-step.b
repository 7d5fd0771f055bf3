A counter that steps by the value of another cell
,>,<[>[-<->>+<]>[-<+>]>+<<<]>>>.
