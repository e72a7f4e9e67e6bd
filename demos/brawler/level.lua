-- Two yards with a ferry between them, and the rules of losing a life and of winning. All of it is in one scope.
local timer, tween = require("sinew.timer"), require("sinew.tween")
local crates, enemy, game, hero = require("crates"), require("enemy"), require("game"), require("hero")
local physics, vec3 = sinew.physics, sinew.vec3

local LIVES, PIT = 3, -6
local START, CHECKPOINT = vec3(0, 0, 6), vec3(0, 0, -18)
local NEAR_DOCK, FAR_DOCK = vec3(0, -0.25, -9.55), vec3(0, -0.25, -14.45)
local ENEMIES = { { "thug", -3, -3 }, { "thug", 3, -5 }, { "thug", -4, -28 }, { "thug", 4, -28 }, { "boss", 0, -30 } }
local CRATES = { { -2, 4 }, { 2.5, 3 }, { 4, 0 }, { -3, -20 }, { 3, -20 } }

local scope ---@type sinew.Scope?

local function block(size, position, color)
  physics.body{ type = "static", shape = physics.box(table.unpack(size)), position = position, color = color }
end

-- A yard is walled, but for the side that faces the gap.
local function build_yard(z, back)
  block({ 14, 4, 16 }, { 0, -2, z }, "#b9b2a4")
  block({ 14, 1, 0.4 }, { 0, 0.5, z + back * 7.8 }, "#8a8478")
  for side = -1, 1, 2 do block({ 0.4, 1, 15.6 }, { side * 6.8, 0.5, z - back * 0.2 }, "#8a8478") end
end

local function run_ferry()
  local ferry = physics.body{ name = "ferry", type = "kinematic", shape = physics.box(3, 0.5, 3), position = NEAR_DOCK,
                              color = "#5aa9e8" }
  local from, to = NEAR_DOCK, FAR_DOCK
  while true do
    sinew.wait(1.5)
    tween.over(2.5, function(t) ferry:move_to(from:lerp(to, t)) end)
    from, to = to, from
  end
end

local function build_checkpoint()
  local flag = physics.body{ type = "static", shape = physics.cylinder(0.12, 2.4), color = "#555",
                             position = CHECKPOINT + vec3(2, 1.2, 0) }
  local gate = physics.body{ type = "static", sensor = true, visible = false, shape = physics.box(14, 3, 1),
                             position = CHECKPOINT + vec3(0, 1.5, 0) }
  gate:on("enter", function(_, other)
    if other ~= game.hero or game.checkpoint == CHECKPOINT then return end
    game.checkpoint, flag.color = CHECKPOINT, "#5e5"
    other.data.health = other.data.health > 0 and other.data.full_health or 0
    game.announce("Checkpoint")
    game.sound("chime")
  end)
end

local function build()
  game.score, game.lives, game.outcome, game.checkpoint = 0, LIVES, nil, START
  build_yard(0, 1)
  build_yard(-24, -1)
  build_checkpoint()
  sinew.task(run_ferry)
  game.hero, game.enemies, game.crates = hero.spawn(), {}, {}
  for i, at in ipairs(ENEMIES) do game.enemies[i] = enemy.spawn(at[1], { at[2], 0, at[3] }) end
  for i, at in ipairs(CRATES) do game.crates[i] = crates.spawn({ at[1], 0.23, at[2] }) end
  game.announce("Floor them all")
end

---@param fighter sinew.Character
---@return boolean # true once, when it is knocked out or falls into the gap
local function is_newly_out(fighter)
  if fighter.data.is_out or (fighter.data.health > 0 and fighter.position.y > PIT) then return false end
  fighter.data.is_out, fighter.data.health = true, 0
  return true
end

local function lose_life()
  game.lives = game.lives - 1
  sinew.camera.follow(nil)
  timer.after(2, function()
    game.hero.visible = game.hero.position.y > PIT
    if game.lives == 0 then
      game.outcome = game.outcome or "lost"
      return
    end
    game.hero:destroy()
    game.hero = hero.spawn()
  end)
end

---@param index integer
local function defeat(index)
  local loser = table.remove(game.enemies, index)
  game.score = game.score + 100
  timer.after(4, function() loser:destroy() end)
  if #game.enemies > 0 then return end
  game.score = game.score + 200 * game.lives + 10 * game.hero.data.health
  timer.after(1.5, function() game.outcome = game.outcome or "won" end)
end

local function update(dt)
  hero.update(game.hero, dt)
  if is_newly_out(game.hero) then lose_life() end
  for i = #game.enemies, 1, -1 do
    enemy.update(game.enemies[i])
    if is_newly_out(game.enemies[i]) then defeat(i) end
  end
  for i = #game.crates, 1, -1 do
    local crate = game.crates[i]
    if crate.position.y < PIT and crate.type == "dynamic" then table.remove(game.crates, i):destroy() end
  end
end

local level = {}

function level.start()
  if scope then scope:destroy() end
  scope = sinew.scope()
  scope:run(build)
end

---@param dt number
function level.update(dt)
  if scope and game.mode ~= "paused" then scope:run(update, dt) end
end

return level
