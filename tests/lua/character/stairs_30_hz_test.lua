require("stairs")(30)
