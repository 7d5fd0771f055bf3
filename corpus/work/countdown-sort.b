Sorts blocks of bytes by counting all of them down together
Generated from corpus/internal/workloads; do not edit

 Cell 1 counts the rounds; then a record for each byte: mark; value; flag; zero
>>>>>,[
  [<+>>>>>,]<<<<<[<<<<]
  >+[>>>
    [>->+<[>-]>[-<<-<<<<[<<<<]>.>>>[>>>>]+>>>]>] on reaching zero fetch the round and print it
    <<<<[<<<<]
  >+]
  >>>[>>>>]<<<<[>[-]<-<<<<]++++++++++.[-]
>>>>>,]
