require("stairs")(240)
