-- A little of everything that a game makes. allocation_test.c runs it out of memory at each allocation in turn.
local physics = sinew.physics
local mannequin = require("sinew.mannequin")

function sinew.load()
  local machine = sinew.state_machine("walker",
    { start = "walk", states = { walk = { clip = "walk" }, down = { ragdoll = {} } },
    transitions = { { from = "walk", to = "down", when = function(self) return self.state_time > 0 end } } })
  physics.body{ type = "static", shape = physics.heightfield{ heights = { { 0, 0 }, { 0, 0 } }, cell = 20 } }
  physics.body{ type = "static", shape = physics.mesh({ { 0, 0, 0 }, { 0, 0, 1 }, { 1, 0, 0 } }, { { 1, 2, 3 } }) }
  local shape = physics.compound{ { shape = physics.prism({ { 0, 0 }, { 1, 0 }, { 0.3, 0.3 }, { 0, 1 } }, 1) } }
  local crate = physics.body{ shape = shape, position = { 3, 0, 0 }, name = "crate", group = "props", color = "#c87" }
  physics.joint{ type = "hinge", a = crate, break_force = 1 }:on("break", function() crate.data.free = true end)
  crate:on("contact", function(self, other, contact) self.data[other] = contact end)
  local hero = sinew.character{ model = mannequin, machine = machine, feet = true }
  hero:ik{ type = "look_at", tip = "head", target = { 0, 1, 5 } }
  hero:attach(physics.body{ shape = physics.sphere(0.1) }, "hand_r")
  sinew.scope():run(function()
    sinew.task(function()
      sinew.wait_ticks(1)
      physics.body{ shape = physics.sphere(0.2), position = physics.raycast({ 5, 5, 5 }, { 0, -1, 0 }, 9).point }
    end)
  end)
end
