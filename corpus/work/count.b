Counts in decimal: 250 lines for each byte of input
Generated from corpus/internal/workloads; do not edit

 A record for each digit: whether it is nine; mark; digit; scratch
,[[-]>++++++++++[-<+++++++++++++++++++++++++>]<[->+<]>
  [->>>>>
    [->>--------->>] nines roll over
    >[-]+>+[->+<<<+>>]<<[->>+<<]+>>>---------[<<<->>>[+]]
    <<[>>>>]<<<<[>++++++++++++++++++++++++++++++++++++++++++++++++.------------------------------------------------<<<<<]++++++++++.[-]<<
  ]
<,]
