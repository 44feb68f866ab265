"""Complaints whose subjects are known."""

import random

# Each complaint: its number of rows, what they all speak of, and the details that some add.
ENGLISH = {
    "late": (
        60,
        "delivery time",
        "courier driver tracking parcel warehouse doorstep weekend van depot route",
    ),
    "power": (40, "battery", "charger cable socket voltage adapter plug outlet percent standby cell"),
    "money": (20, "refund", "invoice receipt bank payment voucher coupon credit wallet fee deposit"),
}
CHINESE = {
    "late": (60, "快递", "包裹 仓库 司机 物流 驿站 地址 运费 单号 周末 货车"),
    "power": (40, "电池", "充电器 插座 电压 电量 插头 电源 续航 线材 功率 接口"),
    "money": (20, "退款", "发票 银行 账户 优惠券 余额 押金 账单 手续费 现金 收据"),
}


def complaints(kinds=ENGLISH):
    chance, rows = random.Random(0), []
    shape = (
        "The {} is bad, as are the {}, the {}, the {} and the {}."
        if kinds is ENGLISH
        else "{}太差，{}、{}、{}和{}也是。"
    )
    for kind, (count, subject, details) in kinds.items():
        for number in range(count):
            text = shape.format(subject, *chance.sample(details.split(), 4))
            shop = "north" if kind == "late" and number < 30 else "south"
            rows.append({"id": f"{kind}-{number}", "text": text, "shop": shop, "tags": [kind, "all"]})
    chance.shuffle(rows)
    return rows
