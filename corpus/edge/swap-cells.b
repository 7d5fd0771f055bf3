Three moves through a spare cell exchange two values
,>,<[->>+<<]>[-<+>]>[-<+>]<<.>.>.
