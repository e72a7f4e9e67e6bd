-- Collect the coins, and mind the crates.  Play: sinew run .    Test: sinew test
-- Leave the game running while you edit: it takes every save and keeps its state.
local physics, input, gfx = sinew.physics, sinew.input, sinew.gfx
local locomotion = require("sinew.locomotion")

sinew.config{ title = "Coin run" }

local RUN_SPEED = 4.5 -- try 9, and save
local COINS = { { 0, 1, -4 }, { 4, 1, -8 }, { -5, 1, -6 }, { -3, 1, 3 }, { 6, 2.7, 1 } }

local collected = 0
---@type sinew.Character
local hero
---@type sinew.Locomotion
local legs

input.bind{ move = { "wasd", "arrows", "pad:left_stick" }, jump = { "space", "pad:a" }, crouch = { "c", "pad:b" } }

local moves = locomotion.machine("hero")

-- What the top level of a file creates is updated in place when the file is saved.
physics.body{ name = "ground", type = "static", shape = physics.box(60, 1, 60), position = { 0, -0.5, 0 } }
physics.body{ name = "ledge", type = "static", shape = physics.box(3, 1.7, 3), position = { 6, 0.85, 1 } }
for i = 1, 4 do
  physics.body{ name = "crate " .. i, shape = physics.box(0.7, 0.7, 0.7), mass = 8, color = "#c87",
                position = { 2.5, i * 0.7 - 0.35, -5 } }
end

---@param position number[]
local function place_coin(position)
  local coin = physics.body{ name = "coin", type = "static", sensor = true, shape = physics.sphere(0.3),
                             position = position, color = "#fc3" }
  coin:on("enter", function(self, other)
    if other.character == hero then
      collected = collected + 1
      self:destroy()
    end
  end)
end

function sinew.load()
  hero = sinew.character{ name = "hero", model = require("sinew.mannequin"), machine = moves, feet = true,
                          yaw = math.pi }
  legs = locomotion.new(hero, { jump_height = 1.2 })
  sinew.camera.follow(hero, { distance = 6 })
  for _, position in ipairs(COINS) do place_coin(position) end
end

function sinew.update(dt)
  legs:update(dt, {
    velocity = sinew.camera.on_ground(input.vector("move")) * RUN_SPEED,
    jump = input.down("jump") or input.pressed("jump"),
    crouch = input.down("crouch"),
  })
  if input.pressed("escape") then sinew.quit() end
end

function sinew.draw()
  local score = collected == #COINS and "You have them all!" or ("Coins: %d of %d"):format(collected, #COINS)
  gfx.text(score, 16, 16, { size = 28 })
  gfx.text("WASD to run, Space to jump or climb, C to crouch, F1 for the tools", 16, 56)
end
