require("stairs")(60)
