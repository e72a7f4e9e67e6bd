-- A jump that falls short: rewind, edit the script, and watch the same moment again.
local physics, input, gfx = sinew.physics, sinew.input, sinew.gfx

sinew.config{ title = "Rewind" }

local JUMP_SPEED = 3 -- EDIT ME: rewind to before the jump, make this 6.5 and save
local RUN_SPEED = 4.5
local GAP, DEPTH = 4.5, 3
local START = sinew.vec3(-9, 0, 0)

---@type sinew.Character
local hero
local outcome = "running"

input.bind{ again = { "r", "pad:a" } }

local moves = sinew.state_machine("jumper", {
  start = "run",
  states = {
    run = { clip = "run" },
    air = { clip = "fall" },
    stand = { clip = "idle" },
    down = { ragdoll = { strength = 0 } },
  },
  transitions = {
    { from = "*", to = "down", trigger = "fell" },
    { from = "run", to = "stand", trigger = "arrived", fade = 0.3 },
    { from = "run", to = "air", when = function(self) return not self.grounded end },
    { from = "air", to = "run", when = function(self) return self.grounded end },
  },
})

-- The level is at the top level of the file, so that GAP and DEPTH can be edited live too.
local ledge = physics.box(12, DEPTH, 4)
physics.body{ name = "near side", type = "static", shape = ledge, position = { -6, -DEPTH / 2, 0 }, color = "#789" }
physics.body{ name = "far side", type = "static", shape = ledge, position = { GAP + 6, -DEPTH / 2, 0 }, color = "#7a7" }
physics.body{ name = "ground", type = "static", shape = physics.box(80, 1, 80), position = { 0, -DEPTH - 0.5, 0 } }

sinew.camera.position, sinew.camera.target = sinew.vec3(1, 3, 12), sinew.vec3(1, -0.5, 0)

local function start()
  if hero then hero:destroy() end
  hero = sinew.character{ name = "hero", model = require("sinew.mannequin"), machine = moves, position = START,
                          yaw = math.pi / 2 }
  outcome = "running"
end

function sinew.load()
  start()
  sinew.debug.show("timeline", true)
end

function sinew.update()
  if input.pressed("again") then start() end
  if outcome ~= "running" then return end

  local position = hero.position
  hero:move({ RUN_SPEED, 0, 0 })
  if hero.grounded and position.x > -0.3 and position.x < 0 then hero:jump(JUMP_SPEED) end
  if position.y < -0.6 then
    outcome = "fell"
    hero:trigger("fell")
  elseif hero.grounded and position.x > GAP + 2.5 then
    outcome = "arrived"
    hero:trigger("arrived")
  end
end

local ADVICE = {
  running = "Jump speed: " .. JUMP_SPEED .. " m/s",
  fell = "Short! Drag the timeline back to before the jump, raise JUMP_SPEED in main.lua, and save.",
  arrived = "Made it. Now try a wider GAP.",
}

function sinew.draw()
  gfx.text(ADVICE[outcome], 16, 16, { size = 22 })
  gfx.text("P pause or play    , and . one tick back or on    R run again", 16, 48)
end
