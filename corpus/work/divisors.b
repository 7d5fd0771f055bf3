Shows how many of the given divisors go into each number in turn
Generated from corpus/internal/workloads; do not edit

 A record for each divisor: mark; hits so far; remainder; steps to go; flag; zero
>>>>>>>>>,[<<<+>>>>>>>>>,]<<<<<<<<<[<<<<<<]
,[[-]>>>>>>
  [>>+>->+<[>-]>[-<<[->+<]<+>>>>]<<<<[->>>>>>+<<<<<<]>>>>>]
  >++++++++++++++++++++++++++++++++++++++++++++++++.[-]<<<<<<<[<<<<<<]
,]
++++++++++.
