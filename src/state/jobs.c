#include "state/jobs.h"

#include "base/memory.h"
#include "base/number.h"
#include "state/letter_case.h"

static const tx_role no_role = {"None", "None", 0, 0};
static const tx_role tank = {"Tank", "Tank", 8, TX_TANK};
static const tx_role strength_melee = {"DPS", "StrengthMelee", 25, TX_DPS | TX_MELEE};
static const tx_role physical_ranged = {"DPS", "PhysicalRanged", 28, TX_DPS | TX_RANGED};
static const tx_role pure_healer = {"Healer", "PureHealer", 17, TX_HEALER};
static const tx_role magical_ranged = {"DPS", "MagicalRanged", 30, TX_DPS | TX_RANGED};
static const tx_role crafter = {"Crafter", "Crafter", 32, TX_CRAFTER};
static const tx_role gatherer = {"Gatherer", "Gatherer", 48, TX_GATHERER};
static const tx_role barrier_healer = {"Healer", "BarrierHealer", 19, TX_HEALER};
static const tx_role dexterity_melee = {"DPS", "DexterityMelee", 26, TX_DPS | TX_MELEE};

static const tx_job no_job = {&no_role, {"None", "", "", "", "", "", "", "", "", "", "", "", ""}};

/* By ID. */
// clang-format off
static const tx_job jobs[] = {
    [0] = {&no_role, {"ADV", "Adventurer", "Abenteurer", "Aventurier",
            "冒険者", "모험가", "冒险者", "冒險者", "冒", "冒险", "無", "冒", "冒險"}},
    [1] = {&tank, {"GLA", "Gladiator", "Gladiator", "Gladiateur",
            "剣術士", "검술사", "剑术师", "劍術師", "剑", "剑术", "剣", "劍", "劍術"}},
    [2] = {&strength_melee, {"PGL", "Pugilist", "Faustkämpfer", "Pugiliste",
            "格闘士", "격투사", "格斗家", "格斗家", "格", "格斗", "格", "格", "格斗"}},
    [3] = {&tank, {"MRD", "Marauder", "Marodeur", "Maraudeur",
            "斧術士", "도끼술사", "斧术师", "斧術師", "斧", "斧术", "斧", "斧", "斧術"}},
    [4] = {&strength_melee, {"LNC", "Lancer", "Pikenier", "Maître d'hast",
            "槍術士", "창술사", "枪术师", "槍術師", "枪", "枪术", "槍", "槍", "槍術"}},
    [5] = {&physical_ranged, {"ARC", "Archer", "Waldläufer", "Archer",
            "弓術士", "궁술사", "弓箭手", "弓箭手", "弓", "弓术", "弓", "弓", "弓術"}},
    [6] = {&pure_healer, {"CNJ", "Conjurer", "Druide", "Élémentaliste",
            "幻術士", "환술사", "幻术师", "幻術師", "幻", "幻术", "幻", "幻", "幻術"}},
    [7] = {&magical_ranged, {"THM", "Thaumaturge", "Thaumaturg", "Occultiste",
            "呪術士", "주술사", "咒术师", "咒術師", "咒", "咒术", "呪", "咒", "咒術"}},
    [8] = {&crafter, {"CRP", "Carpenter", "Zimmerer", "Menuisier",
            "木工師", "목수", "刻木匠", "刻木匠", "木", "刻木", "木", "木", "刻木"}},
    [9] = {&crafter, {"BSM", "Blacksmith", "Grobschmied", "Forgeron",
            "鍛冶師", "대장장이", "锻铁匠", "鍛鐵匠", "锻", "锻铁", "鍛", "鍛", "鍛鐵"}},
    [10] = {&crafter, {"ARM", "Armorer", "Plattner", "Armurier",
            "甲冑師", "갑주제작사", "铸甲匠", "鑄甲匠", "甲", "铸甲", "甲", "甲", "鑄甲"}},
    [11] = {&crafter, {"GSM", "Goldsmith", "Goldschmied", "Orfèvre",
            "彫金師", "보석공예가", "雕金匠", "雕金匠", "雕", "雕金", "彫", "雕", "雕金"}},
    [12] = {&crafter, {"LTW", "Leatherworker", "Gerber", "Tanneur",
            "革細工師", "가죽공예가", "制革匠", "制革匠", "革", "制革", "革", "革", "制革"}},
    [13] = {&crafter, {"WVR", "Weaver", "Weber", "Couturier",
            "裁縫師", "재봉사", "裁衣匠", "裁衣匠", "裁", "裁衣", "裁", "裁", "裁衣"}},
    [14] = {&crafter, {"ALC", "Alchemist", "Alchemist", "Alchimiste",
            "錬金術師", "연금술사", "炼金术士", "煉金術士", "炼", "炼金", "錬", "煉", "煉金"}},
    [15] = {&crafter, {"CUL", "Culinarian", "Gourmet", "Cuisinier",
            "調理師", "요리사", "烹调师", "烹調師", "烹", "烹调", "調", "烹", "烹調"}},
    [16] = {&gatherer, {"MIN", "Miner", "Minenarbeiter", "Mineur",
            "採掘師", "광부", "采矿工", "采礦工", "矿", "采矿", "採", "礦", "采礦"}},
    [17] = {&gatherer, {"BTN", "Botanist", "Gärtner", "Botaniste",
            "園芸師", "원예가", "园艺工", "園藝工", "园", "园艺", "園", "園", "園藝"}},
    [18] = {&gatherer, {"FSH", "Fisher", "Fischer", "Pêcheur",
            "漁師", "어부", "捕鱼人", "捕魚人", "鱼", "捕鱼", "漁", "魚", "捕魚"}},
    [19] = {&tank, {"PLD", "Paladin", "Paladin", "Paladin",
            "ナイト", "나이트", "骑士", "騎士", "骑", "骑士", "ナ", "騎", "騎士"}},
    [20] = {&strength_melee, {"MNK", "Monk", "Mönch", "Moine",
            "モンク", "몽크", "武僧", "武僧", "僧", "武僧", "モ", "僧", "武僧"}},
    [21] = {&tank, {"WAR", "Warrior", "Krieger", "Guerrier",
            "戦士", "전사", "战士", "戰士", "战", "战士", "戦", "戰", "戰士"}},
    [22] = {&strength_melee, {"DRG", "Dragoon", "Dragoon", "Chevalier dragon",
            "竜騎士", "용기사", "龙骑士", "龍騎士", "龙", "龙骑", "竜", "龍", "龍騎"}},
    [23] = {&physical_ranged, {"BRD", "Bard", "Barde", "Barde",
            "吟遊詩人", "음유시인", "吟游诗人", "吟游詩人", "诗", "诗人", "吟", "詩", "詩人"}},
    [24] = {&pure_healer, {"WHM", "White Mage", "Weißmagier", "Mage blanc",
            "白魔道士", "백마도사", "白魔法师", "白魔法師", "白", "白魔", "白", "白", "白魔"}},
    [25] = {&magical_ranged, {"BLM", "Black Mage", "Schwarzmagier", "Mage noir",
            "黒魔道士", "흑마도사", "黑魔法师", "黒魔法師", "黑", "黑魔", "黒", "黒", "黒魔"}},
    [26] = {&magical_ranged, {"ACN", "Arcanist", "Hermetiker", "Arcaniste",
            "巴術士", "비술사", "秘术师", "秘術師", "秘", "秘术", "巴", "秘", "秘術"}},
    [27] = {&magical_ranged, {"SMN", "Summoner", "Beschwörer", "Invocateur",
            "召喚士", "소환사", "召唤师", "召喚師", "召", "召唤", "召", "召", "召喚"}},
    [28] = {&barrier_healer, {"SCH", "Scholar", "Gelehrter", "Érudit",
            "学者", "학자", "学者", "学者", "学", "学者", "学", "学", "学者"}},
    [29] = {&dexterity_melee, {"ROG", "Rogue", "Schurke", "Surineur",
            "双剣士", "쌍검사", "双剑师", "双劍師", "双", "双剑", "双", "双", "双劍"}},
    [30] = {&dexterity_melee, {"NIN", "Ninja", "Ninja", "Ninja",
            "忍者", "닌자", "忍者", "忍者", "忍", "忍者", "忍", "忍", "忍者"}},
    [31] = {&physical_ranged, {"MCH", "Machinist", "Maschinist", "Machiniste",
            "機工士", "기공사", "机工士", "机工士", "机", "机工", "機", "机", "机工"}},
    [32] = {&tank, {"DRK", "Dark Knight", "Dunkelritter", "Chevalier noir",
            "暗黒騎士", "암흑기사", "暗黑骑士", "暗黒騎士", "暗", "黑骑", "暗", "暗", "黒騎"}},
    [33] = {&pure_healer, {"AST", "Astrologian", "Astrologe", "Astromancien",
            "占星術士", "점성술사", "占星术士", "占星術士", "占", "占星", "占", "占", "占星"}},
    [34] = {&strength_melee, {"SAM", "Samurai", "Samurai", "Samouraï",
            "侍", "사무라이", "武士", "武士", "武", "武士", "侍", "武", "武士"}},
    [35] = {&magical_ranged, {"RDM", "Red Mage", "Rotmagier", "Mage rouge",
            "赤魔道士", "적마도사", "赤魔法师", "赤魔法師", "赤", "赤魔", "赤", "赤", "赤魔"}},
    [36] = {&magical_ranged, {"BLU", "Blue Mage", "Blaumagier", "Mage bleu",
            "青魔道士", "청마도사", "青魔法师", "青魔法師", "青", "青魔", "青", "青", "青魔"}},
    [37] = {&tank, {"GNB", "Gunbreaker", "Revolverheld", "Pisto-sabreur",
            "ガンブレイカー", "건브레이커", "绝枪战士", "絶槍戰士", "绝", "绝枪", "ガ", "絶", "絶槍"}},
    [38] = {&physical_ranged, {"DNC", "Dancer", "Tänzer", "Danseur",
            "踊り子", "무도가", "舞者", "舞者", "舞", "舞者", "踊", "舞", "舞者"}},
    [39] = {&strength_melee, {"RPR", "Reaper", "Schnitter", "Faucheur",
            "リーパー", "리퍼", "钐镰客", "钐鎌客", "钐", "钐镰", "リ", "鎌", "鎌刀"}},
    [40] = {&barrier_healer, {"SGE", "Sage", "Weiser", "Sage",
            "賢者", "현자", "贤者", "賢者", "贤", "贤者", "賢", "賢", "賢者"}},
    [41] = {&dexterity_melee, {"VPR", "Viper", "Viper", "Vipère",
            "ヴァイパー", "Viper", "蝰蛇剑士", "蝰蛇劍士", "蛇", "蝰蛇", "ヴ", "蛇", "蛇劍"}},
    [42] = {&magical_ranged, {"PCT", "Pictomancer", "Piktomantie", "Pictomancien",
            "ピクトマンサー", "Pictomancien", "绘灵法师", "繪靈法師", "绘", "绘灵", "ピ", "繪", "繪靈"}},
    [43] = {&strength_melee, {"BST", "Beastmaster", "Bestienbändiger", "Dresseur",
            "魔獣使い", "마수조련사", "驯兽师", "馴獸師", "兽", "驯兽", "獣", "獸", "馴獸"}},
};
// clang-format on

const tx_job *tx_job_of(double id)
{
    return id >= 0 && id < (int)TX_COUNT(jobs) ? &jobs[(size_t)id] : &no_job;
}

int tx_find_job(const tx_services *services, tx_str key)
{
    int32_t number;
    char printed[TX_NUMBER_SIZE];
    if (tx_read_strict_int(key, &number)) {
        bool is_plain = tx_str_equal(key, (tx_str){printed, tx_format_integer(number, printed)});
        return is_plain && tx_job_of(number) != &no_job ? number : -1;
    }
    /* The first byte rules out most names. Beyond ASCII, both cases of É start with the same one.
     */
    for (int id = 0; key.length > 0 && id < (int)TX_COUNT(jobs); id++)
        for (const char *const *name = jobs[id].names; name < jobs[id].names + TX_JOB_NAME_COUNT;
             name++)
            if (tx_ascii_lower(**name) == tx_ascii_lower(key.data[0]) &&
                tx_equal_ignoring_case(services, key, tx_str_of(*name)))
                return id;
    return -1;
}
