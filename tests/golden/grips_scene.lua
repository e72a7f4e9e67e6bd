-- Grips that hold back, hang, drag and break; and getting up from under a table, on stairs and after a second blow.
local checkpoints = require("checkpoints")
local mannequin = require("sinew.mannequin")
local physics, saw = sinew.physics, checkpoints.saw

local function block(x, y, z, position)
  return physics.body{ type = "static", shape = physics.box(x, y, z), position = position }
end

local function person(position, balance)
  local hero = sinew.character{ model = mannequin, feet = true, position = position, balance = balance }
  hero:play("idle")
  return hero
end

block(200, 1, 200, { 0, -0.5, 0 })
for step = 1, 8 do block(3, 0.17 * step, 0.3, { -12, 0.085 * step, 0.3 * step }) end

local held, hanging, hauler = person{ 0, 0, 0 }, person{ 4, 2, 0 }, person({ 8, 0, 0 }, true)
local leash = held:grab("hand_r", { -0.2, 1.2, -0.3 })
leash:on("break", function() saw("break") end)
local bar = hanging:grab("hand_l", { 4.2, 3.9, 0.3 })
local crate = physics.body{ shape = physics.box(0.6, 0.8, 0.6), mass = 30, position = { 7.8, 0.4, -0.7 } }
hauler:grab("hand_r", crate)

local fallers = { person{ -6, 0, 0 }, person{ -12, 0, 0 } }
for _, faller in ipairs(fallers) do
  faller:ragdoll()
  faller:apply_impulse({ 0, 0, 120 }, (faller:joint("chest")))
end

checkpoints.run(480, { "break", "hung", "dragged", "rising", "felled" }, function(tick)
  held:move{ 0, 0, 1.4 }
  hauler:move{ 0, 0, 0.6 }
  if tick == 120 then leash.break_force = 200 end
  if tick == 150 then
    block(1.2, 0.06, 1.2, fallers[1].position + sinew.vec3(0, 0.8, 0))
    for _, faller in ipairs(fallers) do
      if faller:recover{ clip = faller.face_up and "get_up_back" or "get_up_front" } then saw("rising") end
    end
  end
  if tick == 200 and not hanging.grounded then
    saw("hung", bar.force.y)
    bar:destroy()
  end
  if tick == 220 then fallers[2]:apply_impulse({ 200, 0, 0 }, (fallers[2]:joint("chest"))) end
  if tick == 222 and fallers[2].is_ragdoll then saw("felled") end
  if tick == 400 and crate.position.z > 0 then saw("dragged") end
end)
