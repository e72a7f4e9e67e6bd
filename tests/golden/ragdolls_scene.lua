-- Limp, powered and partial ragdolls, settling, and getting up from the back and from the front.
local checkpoints = require("checkpoints")
local mannequin = require("sinew.mannequin")
local physics, saw = sinew.physics, checkpoints.saw

physics.body{ type = "static", shape = physics.box(200, 1, 200), position = { 0, -0.5, 0 } }

local moves = sinew.state_machine("faller", {
  start = "walk",
  states = {
    walk = { clip = "walk" },
    down = { ragdoll = { strength = 0, gravity_delay = 0.1 } },
    get_up = { get_up = { face_up = "get_up_back", face_down = "get_up_front" } },
    standing = { clip = "idle", on_enter = function() saw("standing") end },
  },
  transitions = {
    { from = "walk", to = "down", trigger = "hit" },
    { from = "down", to = "get_up", when = function(self) return self.settled end, fade = 0.4 },
    { from = "get_up", to = "standing", at_end = true },
  },
})

local fallers = {}
for index = 1, 4 do
  fallers[index] = sinew.character{ model = mannequin, machine = moves, feet = true, position = { index * 6, 0, 0 } }
  fallers[index]:on("settle", function(self) saw(self.face_up and "face up" or "face down") end)
end

local powered = sinew.character{ model = mannequin, position = { -6, 0, 0 }, scale = 1.2, mass = 110,
                                 rig = { head = { mass = 8, swing = 0.3 }, hand_l = false } }
local partial = sinew.character{ model = mannequin, position = { -12, 0, 0 } }
powered:play("punch")
partial:play("run")
powered:on("contact", function(_, _, contact) if contact.limb then saw("limb contact", contact.limb.bone) end end)

checkpoints.run(600, { "face up", "face down", "standing", "limb contact", "recovered" }, function(tick)
  if tick == 20 then
    for index, faller in ipairs(fallers) do
      faller:trigger("hit")
      faller:apply_impulse({ 5 * index, 0, (index % 2 * 2 - 1) * (70 + 10 * index) }, (faller:joint("chest")))
    end
    powered:ragdoll{ strength = 1 }
    partial:ragdoll{ root = "upper_arm_r", strength = 0.2 }
  end
  if tick == 60 then
    physics.body{ shape = physics.sphere(0.3), mass = 30, position = { -6, 1.3, 2 }, velocity = { 0, 0, -8 } }
  end
  if tick == 120 then powered:ragdoll{ strength = 0.1, fade = 0.5 } end
  if tick == 200 then partial:recover{ fade = 0.3 } end
  if tick == 300 and powered:recover{ clip = "get_up_back" } then saw("recovered") end
end)
