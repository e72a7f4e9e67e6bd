-- Health, lives, the score and the keys.
local game = require("game")
local gfx = sinew.gfx

local KEYS = "%s move   %s attack, three times for a combo   %s pick up and throw   %s jump   ESC pause"

local hud = {}

---@param action string
local function key_of(action) return (sinew.input.sources(action)[1] or ""):upper() end

---@param fighter sinew.Character
local function health_bar(fighter, x, y, width, height, color)
  gfx.rect(x - 2, y - 2, width + 4, height + 4, { color = "#0008", radius = 3 })
  gfx.rect(x, y, width * fighter.data.health / fighter.data.full_health, height, { color = color })
end

function hud.draw()
  local width, height = gfx.size()
  for _, enemy in ipairs(game.enemies) do
    local x, y = sinew.camera.to_screen(enemy:joint("head") + sinew.vec3(0, 0.45, 0))
    if x and y and enemy.data.health < enemy.data.full_health then health_bar(enemy, x - 24, y, 48, 5, "#e85a5a") end
  end
  health_bar(game.hero, 20, 20, 240, 18, "#7cc576")
  for life = 1, game.lives do gfx.circle(6 + 24 * life, 60, 8, { color = "#e85a5a" }) end
  gfx.text(game.score, width - 20, 12, { size = 36, align = "right" })
  gfx.text(("Best %d   Enemies %d"):format(game.best, #game.enemies), width - 20, 56, { align = "right" })
  gfx.text(game.banner.text, width / 2, 90, { size = 40, align = "center", color = { 1, 1, 1, game.banner.opacity } })
  local keys = KEYS:format(key_of("move"), key_of("attack"), key_of("grab"), key_of("jump"))
  gfx.text(keys, width / 2, height - 36, { align = "center", size = 18 })
end

return hud
