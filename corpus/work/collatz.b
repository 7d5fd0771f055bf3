Prints the parities along the Collatz path of a long binary number
Generated from corpus/internal/workloads; do not edit

 A record for each bit: mark; bit; sum
 Halving drops the first record so that the number drifts along the tape
>>>,[------------------------------------------------[->+<]+>>>,]<<<[<<<]>>>>>>
[<<++++++++++++++++++++++++++++++++++++++++++++++++.------------------------------------------------
  [>+<< odd: triple it with a carry of one
    [>[->+++<]>[-<+>[-<->>[-]+>>+<<<[-<+>[-<->>>>+<<<[-<+>]]]]]>]
    <<<[<<<]>>>>
  ]
  <->>>>>>
]
++++++++++.
