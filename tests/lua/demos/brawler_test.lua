local input = sinew.input

local function tap(t, key)
  input.press(key)
  t:step()
  input.release(key)
  t:step()
end

local function start(t, args)
  t:load("../../../demos/brawler", args)
  t:draw()
  tap(t, "return")
  return require("game")
end

local function step_until(t, seconds, done)
  for _ = 1, 60 * seconds do
    if done() then return end
    t:step()
  end
  error("still waiting after " .. seconds .. " s", 2)
end

local function list_states(character)
  local states = {}
  character:on("state", function(_, new) states[#states + 1] = new end)
  return states
end

sinew.test("the bot fights, rides the ferry, takes the checkpoint and wins; the score is saved", function(t)
  local game = start(t, { "bot" })
  step_until(t, 150, function() return game.mode ~= "playing" end)
  t:equal({ game.mode, game.checkpoint.z, sinew.storage.load("scores") }, { "won", -18, { best = game.score } })
  t:draw()
  tap(t, "return")
  t:equal({ game.mode, game.score, game.best > 500, #sinew.characters() }, { "playing", 0, true, 6 })
end)

sinew.test("a combo staggers an enemy until it floors it, and it gets up", function(t)
  local game = start(t)
  local thug = game.enemies[1]
  game.enemies[2].position = { 0, 0, -25 }
  thug.position = game.hero.position + sinew.vec3(0, 0, -1.2)
  local ours, theirs = list_states(game.hero), list_states(thug)
  for _ = 1, 3 do
    tap(t, "j")
    t:step(18)
  end
  step_until(t, 10, function() return theirs[#theirs - 1] == "get_up" end)
  t:equal(ours, { "jab", "cross", "kick", "move" })
  t:equal({ theirs, thug.data.health },
          { { "stagger", "stagger", "stagger", "falling", "down", "get_up", "move" }, 2 })
end)

sinew.test("a crate is carried in both hands, and floors whom it is thrown at", function(t)
  local game = start(t)
  local hero, crate, thug = game.hero, game.crates[1], game.enemies[1]
  hero.position = crate.position + sinew.vec3(0, -0.23, 0.9)
  tap(t, "k")
  t:step(30)
  for _, hand in ipairs{ "hand_l", "hand_r" } do t:near(hero:joint(hand):distance(crate.position), 0.29, 0.05) end
  t:near(crate.position.y, 1.2, 0.1)
  step_until(t, 5, function() return thug.position:distance(hero.position) < 4 end)
  tap(t, "k")
  step_until(t, 3, function() return thug.state == "down" end)
  t:equal(thug.data.health, 3)
end)

sinew.test("pausing stops the world; three falls into the gap lose the game", function(t)
  local game = start(t)
  tap(t, "escape")
  local hash = sinew.hash()
  t:step(30)
  t:draw()
  t:equal({ game.mode, sinew.hash() }, { "paused", hash })
  tap(t, "escape")
  for lives = 2, 0, -1 do
    t:near(game.hero.position, game.checkpoint, 0.1)
    game.hero.position = { 5, 0, -12 }
    t:step(200)
    t:equal(game.lives, lives)
  end
  t:equal(game.mode, "lost")
end)

sinew.test("enemies knock out a hero who does nothing", function(t)
  local game = start(t)
  game.hero.position = { 0, 0, 0 }
  step_until(t, 30, function() return game.lives == 2 end)
end)

sinew.test("the options open over the pause menu, rebind a key and go back to it", function(t)
  local game = start(t)
  for key in ("escape down down return down left down down down down down down down return x escape"):gmatch("%S+") do
    tap(t, key)
    t:draw()
  end
  t:equal({ game.mode, game.world_sounds.volume, input.sources("jump") }, { "paused", 0.9, { "x", "pad:a" } })
  tap(t, "escape")
  t:equal({ game.mode, game.world_sounds.paused }, { "playing", false })
end)
