; a comment
[Remap]
a = b
[Command]
name = "wave"
command = ~D, DF, F, x
buffer.time = 2
[Command]
name = "charge"
command = ~30$B, /F, >a+b
time = 10
[Defaults]
command.time = 12
[Statedef -1]
[State -1, Wave]
trigger1 = command != "charge" && command = "wave"

[Command]
name = "twice"
command = a
command = b
