-- What every part of the game shares.
local tween = require("sinew.tween")

---@alias brawler.Mode "title"|"playing"|"paused"|"won"|"lost"

---@class brawler.Game
---@field mode brawler.Mode
---@field outcome? "won"|"lost" Set when the game should end.
---@field hero sinew.Character
---@field enemies sinew.Character[]
---@field crates sinew.Body[]
---@field checkpoint sinew.Vec3
---@field banner { text: string, opacity: number }
local game = { mode = "title", score = 0, best = 0, lives = 0, rumbles = true }

game.world_sounds = sinew.audio.bus{ name = "world" }

function game.load_best()
  local saved = sinew.storage.load("scores")
  game.best = saved and math.tointeger(saved.best) or 0
end

---@return boolean # whether the score is a new best
function game.record_score()
  if game.score <= game.best then return false end
  game.best = game.score
  sinew.storage.save("scores", { best = game.best })
  return true
end

---@param name string
---@param position? sinew.Vec3
function game.sound(name, position)
  local pitch = position and 0.9 + 0.2 * math.random() or 1
  sinew.audio.play("sounds/" .. name .. ".wav", { position = position, pitch = pitch,
                                                  bus = position and game.world_sounds })
end

---Shows a line of text for a moment.
---@param text string
function game.announce(text)
  game.banner = { text = text, opacity = 1 }
  tween.to(game.banner, { opacity = 0 }, 2.5, "ease_in")
end

return game
