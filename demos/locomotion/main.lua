-- What makes a walk look right, each part with a switch.
local steering = require("sinew.steering")
local physics, input, gfx, vec3, quat = sinew.physics, sinew.input, sinew.gfx, sinew.vec3, sinew.quat

sinew.config{ title = "Locomotion" }

local LEAN = 0.035 -- edit me: radians for each m/s² of a turn
local WALK, RUN, BACK, TURN_RATE = 1.4, 4.5, 1.1, 2.4
local SWITCHES = { "blend space", "root motion", "leaning", "foot planting" }

local on = { true, true, true, true }
local pace, lean = vec3(0, 0, 0), 0 -- the pace is in the hero's own space
local hero ---@type sinew.Character

input.bind{ move = { "wasd", "pad:left_stick" }, run = { "left_shift", "pad:a" }, sidestep = { "space", "pad:b" } }

local moves = sinew.state_machine("walker", {
  params = { x = 0, z = 0, blending = true },
  start = "blend",
  states = {
    blend = { blend = { by = { "x", "z" },
      { { 0, 0 }, "idle" }, { { 0, WALK }, "walk" }, { { 0, RUN }, "run" }, { { 0, -BACK }, "walk_back" },
      { { WALK, 0 }, "strafe_left" }, { { -WALK, 0 }, "strafe_right" } } },
    idle = { clip = "idle" },
    walk = { clip = "walk" },
  },
  transitions = {
    { from = "*", to = "blend", when = { "blending", "==", true } },
    { from = "*", to = "walk", when = { { "blending", "==", false }, { "z", ">", 0.5 } } },
    { from = "*", to = "idle", when = { { "blending", "==", false }, { "z", "<=", 0.5 } } },
  },
})

physics.body{ name = "ground", type = "static", shape = physics.box(200, 1, 200), position = { 0, -0.5, 0 } }
for i = 1, 6 do
  physics.body{ name = "step " .. i, type = "static", shape = physics.box(4, 0.17, 6.2 - 0.7 * i),
                position = { 0, 0.17 * (i - 0.5), 6 }, color = "#c9b18c" }
end
physics.body{ name = "slope", type = "static", shape = physics.box(5, 1, 8), position = { -7, 0, 6 },
              rotation = quat.euler(0, 0, -0.3), color = "#8cb58a" }

function sinew.load()
  hero = sinew.character{ name = "hero", model = require("sinew.mannequin"), machine = moves,
                          root_motion = true, feet = true }
  hero:on("pose", function(_, pose)
    -- The whole body tips about the ground under it, and the head stays level.
    local tilt = quat.axis_angle({ 0, 0, 1 }, lean)
    local position, rotation = pose:get("hips", "model")
    pose:set("hips", tilt * position, tilt * rotation, "model")
    pose:rotate("neck", tilt:inverse(), "model")
  end)
  sinew.camera.follow(hero, { distance = 4.5, yaw = 0.6 })
end

function sinew.update(dt)
  for i = 1, #SWITCHES do
    if input.pressed(tostring(i)) then
      on[i] = not on[i]
      hero.params.blending, hero.root_motion, hero.feet = on[1], on[2], on[4]
    end
  end
  local right, forward = input.vector("move")
  local sidestep = input.down("sidestep")
  -- A diagonal is 0.7 on each axis, but turning should not slow a walk.
  if not sidestep then forward = math.max(-1, math.min(forward * math.sqrt(2), 1)) end
  local top = forward < 0 and BACK or input.down("run") and RUN or WALK
  pace = steering.approach(pace, vec3(sidestep and -right * WALK or 0, 0, forward * top), 7 * dt)
  hero.params.x, hero.params.z = pace.x, pace.z
  if not hero.root_motion then hero:move(hero.rotation * pace) end

  local turn_rate = sidestep and 0 or -right * TURN_RATE
  hero:face(quat.euler(hero.yaw + turn_rate * dt, 0, 0) * vec3(0, 0, 1))
  lean = lean + ((on[3] and -LEAN * turn_rate * pace.z or 0) - lean) * 8 * dt
end

function sinew.draw()
  gfx.text("W and S walk, A and D turn. Hold Shift to run, or Space to sidestep", 16, 16)
  for i, name in ipairs(SWITCHES) do
    local label = ("%d  %s: %s"):format(i, name, on[i] and "on" or "off")
    gfx.text(label, 16, 24 + 28 * i, { color = on[i] and "#fff" or "#f98" })
  end
  for i, playing in ipairs(hero:playing()) do
    gfx.rect(16, 160 + 28 * i, 200 * playing.weight, 24, { color = "#5aa9e8" })
    gfx.text(playing.clip, 20, 160 + 28 * i)
  end
end
