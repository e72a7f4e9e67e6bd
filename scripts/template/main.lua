-- Collect the coins, and mind the crates.  Play: sinew run .    Test: sinew test
-- Leave the game running while you edit: it takes every save and keeps its state.
local physics, input, gfx = sinew.physics, sinew.input, sinew.gfx

sinew.config{ title = "Coin run" }

local RUN_SPEED = 4.5 -- try 9, and save
local JUMP_SPEED = 5
local COINS = { { 0, 1, -4 }, { 4, 1, -8 }, { -5, 1, -6 }, { -3, 1, 3 }, { 6, 2, 1 } }

local collected = 0
---@type sinew.Character
local hero

input.bind{ move = { "wasd", "arrows", "pad:left_stick" }, jump = { "space", "pad:a" } }

local moves = sinew.state_machine("hero", {
  params = { speed = 0 },
  start = "move",
  states = {
    move = { blend = { by = "speed", { 0, "idle" }, { 1.4, "walk" }, { 4.5, "run" } } },
    air = { clip = "fall" },
  },
  transitions = {
    { from = "move", to = "air", when = function(self) return not self.grounded end },
    { from = "air", to = "move", when = function(self) return self.grounded end },
  },
})

-- What the top level of a file creates is updated in place when the file is saved.
physics.body{ name = "ground", type = "static", shape = physics.box(60, 1, 60), position = { 0, -0.5, 0 } }
physics.body{ name = "ledge", type = "static", shape = physics.box(3, 0.9, 3), position = { 6, 0.45, 1 } }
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
  sinew.camera.follow(hero, { distance = 6 })
  for _, position in ipairs(COINS) do place_coin(position) end
end

function sinew.update()
  local velocity = sinew.camera.on_ground(input.vector("move")) * RUN_SPEED
  hero:move(velocity)
  hero:face(velocity, 10)
  hero.params.speed = velocity:length()
  if input.pressed("jump") and hero.grounded then hero:jump(JUMP_SPEED) end
  if input.pressed("escape") then sinew.quit() end
end

function sinew.draw()
  local score = collected == #COINS and "You have them all!" or ("Coins: %d of %d"):format(collected, #COINS)
  gfx.text(score, 16, 16, { size = 28 })
  gfx.text("WASD to run, Space to jump, F1 for the tools", 16, 56)
end
