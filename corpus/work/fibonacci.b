Prints every 250th Fibonacci number
Generated from corpus/internal/workloads; do not edit

 A record for each digit: mark; sum; older number; newer number
>>>>+>>>+<<<<<<<
,[
  [[-]>>>>
    [>>[-<+>]>[-<+<+>>]<< add the digits to the carry
      [->>+<<[->>+<<[->>+<<[->>+<<[->>+<<[->>+<<[->>+<<[->>+<<[->>+<<[->>--------->[-]+>+<<<<[->>+<<]]]]]]]]]]] a ladder that carries at ten
    >>>]
    <<<<[<<<<]
  ,]
  >>>>[>>>>]<<<<[>>>++++++++++++++++++++++++++++++++++++++++++++++++.------------------------------------------------<<<<<<<]++++++++++.[-] print from the top digit down
,]
