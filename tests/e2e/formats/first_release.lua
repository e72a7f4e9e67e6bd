-- The game of first_release.rec. Neither file ever changes.
local physics, input = sinew.physics, sinew.input
sinew.config{ width = 160, height = 90, title = "first release" }

physics.body{ type = "static", shape = physics.box(40, 1, 40), position = { 0, -0.5, 0 } }
for i = 1, 4 do
  physics.body{ shape = physics.box(1, 1, 1), position = { 0.1 * math.random(), i - 0.5, 0 } }
end
local ball = physics.body{ shape = physics.sphere(0.5), position = { 0, 0.5, 4 } }
local hero = sinew.character{ model = require("sinew.mannequin"), position = { 3, 0, 0 } }

function sinew.update()
  for _, key in ipairs{ "w", "space", "r" } do
    if input.pressed(key) then print(sinew.tick(), "pressed", key) end
    if input.released(key) then print(sinew.tick(), "released", key) end
  end
  if input.down("w") then hero:move{ 0, 0, -2 } end
  if input.pressed("space") then ball.velocity = { 0, 1, -12 } end
  if input.pressed("r") then hero:ragdoll() end
end

function sinew.quitting() print(sinew.tick(), "ended") end
